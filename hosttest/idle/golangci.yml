version: "2"
linters:
  default: none
  enable: [idle]
  settings:
    custom:
      idle:
        type: module
