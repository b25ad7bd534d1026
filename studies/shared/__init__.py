"""What several studies share: study files, agents and their runner, made-up scenarios, and stored plays."""
