- id: policylint
  name: policylint
  description: Check that tools cannot change their sandbox's policy, and that each grant is recorded first.
  language: golang
  entry: policylint
  args: [./...]
  # A flaw spans packages, and can come of deleting a file, so the whole program is linted every time.
  pass_filenames: false
  always_run: true
- id: policylint-new
  name: policylint (new findings)
  description: As policylint, but fail only on what the last commit does not have.
  language: golang
  entry: policylint -new-from-rev=HEAD
  args: [./...]
  pass_filenames: false
  always_run: true
