"""Which network addresses only this machine can reach, and which need TLS."""

import os
from ipaddress import ip_address


def is_loopback(host: str | None) -> bool:
    """No name is looked up, so every name but `localhost` counts as reachable by others, as does no address."""
    try:
        address = ip_address(host or "")
    except ValueError:
        return (host or "").lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def lacks_tls(host: str | None, cert: str | None) -> bool:
    """Whether a server would send tokens and text over the network in the clear, and nobody has asked for that."""
    return not (is_loopback(host) or cert or os.environ.get("TOPICLENS_PLAIN_HTTP") == "1")
