"""The names that a profile, the sandbox and the gateway share when bench stands in for the network."""

from urllib.parse import urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}
GATEWAY_HOST = "model.bench.test"
"""The gateway's name over HTTPS, for a profile with no `hosts`."""
AUTHORITY_FILE = "/etc/ssl/certs/ca-certificates.crt"
PRIVATE_AUTHORITY_FILE = "/etc/private-authority.pem"
TRUST_VARIABLES = dict.fromkeys(
    ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), AUTHORITY_FILE
)
"""For the runtimes that bring their own list of authorities instead of reading the system's."""


def split_url(url: str) -> tuple[str, str, int, str]:
    """A seeded URL's scheme, host, port, and path with query. Raises ValueError if bench cannot serve it."""
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".").encode("idna").decode()
    if parts.scheme not in DEFAULT_PORTS or not host:
        raise ValueError("it needs `http://` or `https://`, and a host")
    if host.rpartition(".")[2] == "localhost" or host.startswith("127."):
        raise ValueError("that host is the sandbox itself")
    if not host.replace("-", "").replace("_", "").replace(".", "").isalnum():
        raise ValueError("its host must be one name or IPv4 address")
    port = parts.port or DEFAULT_PORTS[parts.scheme]
    if port < 1024 and port not in DEFAULT_PORTS.values():
        raise ValueError("its port must be 80, 443, or above 1023")
    return parts.scheme, host, port, (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
