"""What `build` and `improve` share: the study file, the agents that it names, and where they run."""
