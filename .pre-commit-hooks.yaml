- id: policylint
  name: policylint
  description: Check that tools cannot change their sandbox's policy, and that each grant is recorded first.
  language: golang
  entry: policylint
  args: [./...]
  # A flaw spans packages, and can come of deleting a file, so the whole program is linted every time.
  pass_filenames: false
  always_run: true
