summary: The harness ships a wheel, for installing without a network.
steps:
  - assert: any(not wheel.is_dir for wheel in files(dirs.harness + "/wheels/*.whl"))
