"""A certificate authority of a test's own."""

import trustme


def issue(folder):
    """The authority's file, and a file with a key and certificate for loopback."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "loopback.pem")
    return str(folder / "authority.pem"), str(folder / "loopback.pem")
