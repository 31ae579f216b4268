"""The server's TLS certificate: one that is given, or else one that it signs for itself."""

import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID
from filelock import FileLock

from topiclens.errors import TopicLensError
from topiclens.files import whole_file

_LIFE = timedelta(days=820)  # Apple's systems refuse more than 825
_RENEWED_BEFORE = timedelta(days=30)


class Certificate(NamedTuple):
    cert: Path
    key: Path

    def check(self) -> None:
        """Streamlit would answer a wrong file with a traceback."""
        for path in self:
            try:
                path.read_bytes()
            except OSError as error:
                raise TopicLensError(f"Cannot read {path}: {error.strerror}.") from error
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.cert, self.key, password="")
        except ssl.SSLError as error:
            raise TopicLensError(
                f"{self.cert} and {self.key} are not a certificate and its key, in PEM form and without a password."
            ) from error

    def settings(self) -> dict[str, str]:
        """The environment in which Streamlit serves with it."""
        cert, key = (str(path.absolute()) for path in self)
        return {"STREAMLIT_SERVER_SSL_CERT_FILE": cert, "STREAMLIT_SERVER_SSL_KEY_FILE": key}


def fingerprint(cert: Path) -> str:
    """SHA-256, as browsers show it."""
    return _read(cert).fingerprint(hashes.SHA256()).hex(":").upper()


def own_certificate(workspace: Path, host: str) -> Certificate:
    """Kept in the workspace, so that a browser has to accept it only once. One for another host is replaced."""
    folder = workspace / "tls"
    own, names = Certificate(folder / "cert.pem", folder / "key.pem"), [] if host in ("0.0.0.0", "::") else [host]
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not _serves(own, names):
                _generate(own, [*names, socket.gethostname(), "localhost", "127.0.0.1", "::1"])
    except OSError as error:
        if not _serves(own, names):
            raise TopicLensError(
                f"Cannot keep a certificate in {folder}: {error.strerror}. Give one with --cert and --key."
            ) from error
    return own


def _serves(own: Certificate, names: list[str]) -> bool:
    with suppress(TopicLensError, x509.ExtensionNotFound):
        own.check()
        cert = _read(own.cert)
        covered = cert.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        is_fresh = cert.not_valid_after_utc > datetime.now(UTC) + _RENEWED_BEFORE
        return is_fresh and all(_name(name) in covered for name in names)
    return False


def _generate(own: Certificate, names: list[str]) -> None:
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)  # clocks differ
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "TopicLens")])
    cert = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number(), start, start + _LIFE)
        .add_extension(x509.SubjectAlternativeName(dict.fromkeys(map(_name, names))), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    with whole_file(own.key) as file:
        file.write(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    own.key.chmod(0o600)
    with whole_file(own.cert) as file:
        file.write(cert.public_bytes(pem))


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _read(cert: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificates(cert.read_bytes())[0]
