"""The mock model provider, the HTTP fixture and the live forwarder."""
