"""Which network addresses only this machine can reach."""

from ipaddress import ip_address


def is_loopback(host: str | None) -> bool:
    """No name is looked up, so every name but `localhost` counts as reachable by others, as does no address."""
    try:
        address = ip_address(host or "")
    except ValueError:
        return (host or "").lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
