"""The model that the gateway serves: scripted turns, or a live endpoint."""
