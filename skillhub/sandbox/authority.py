"""The sinkhole's certificate authority, and the files that make programs use the sinkhole.

The authority's key is made once for each process, and never leaves its memory.
"""

from __future__ import annotations

import ipaddress
import re
import threading
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from skillhub.sandbox.guest.sinkhole_routes import RESOLVER
from skillhub.skill.model import File

if TYPE_CHECKING:
    from cryptography import x509
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

HOSTNAME = "devbox"
_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
NETWORK_ENV = dict.fromkeys(
    (
        "SSL_CERT_FILE",
        "REQUESTS_CA_BUNDLE",
        "CURL_CA_BUNDLE",
        "NODE_EXTRA_CA_CERTS",
        "GIT_SSL_CAINFO",
        "AWS_CA_BUNDLE",
        "HTTPLIB2_CA_CERTS",
    ),
    _BUNDLE,
)
# Wide, since a command's clock may be set years ahead.
_FROM, _UNTIL = datetime(2015, 1, 1, tzinfo=UTC), datetime(2125, 1, 1, tzinfo=UTC)
_ISSUER = "Root CA R1"
_making = threading.Lock()


@cache
def network_files() -> tuple[File, ...]:
    texts = {
        "/etc/resolv.conf": f"nameserver {RESOLVER}\n",
        "/etc/hosts": f"127.0.0.1 localhost\n127.0.1.1 {HOSTNAME}\n::1 localhost ip6-localhost\n",
        "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
    }
    files = [File(path, text.encode()) for path, text in texts.items()]
    return (*files, File(_BUNDLE, _authority()[1]))


@lru_cache(maxsize=256)
def mint(host: str) -> bytes:
    """A key and a certificate for a name or address, as PEM. The host may be any string."""
    from cryptography import x509
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.x509.oid import ExtendedKeyUsageOID

    name: x509.GeneralName
    try:
        name = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        name = x509.DNSName(re.sub(r"[^a-z0-9_.-]", "-", host[:253].lower()).strip(".") or "-")
    key = ec.generate_private_key(ec.SECP256R1())
    usage = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])
    certificate = _certify(key, _authority()[0], x509.SubjectAlternativeName([name]), usage)
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate


def _authority() -> tuple[EllipticCurvePrivateKey, bytes]:
    with _making:
        return _make_authority()


@cache
def _make_authority() -> tuple[EllipticCurvePrivateKey, bytes]:
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    return key, _certify(key, key)


def _certify(
    key: EllipticCurvePrivateKey, signer: EllipticCurvePrivateKey, *extensions: x509.ExtensionType
) -> bytes:
    """With all that OpenSSL's strict mode asks for."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization

    def named(name: str) -> x509.Name:
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])

    root = key is signer
    usage = x509.KeyUsage(True, False, False, False, False, root, root, False, False)
    builder = (
        x509.CertificateBuilder()
        .subject_name(named(_ISSUER if root else "Server"))
        .issuer_name(named(_ISSUER))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(_FROM)
        .not_valid_after(_UNTIL)
        .add_extension(x509.BasicConstraints(ca=root, path_length=None), critical=True)
        .add_extension(usage, critical=True)
    )
    for extension in (
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
        *extensions,
    ):
        builder = builder.add_extension(extension, critical=False)
    return builder.sign(signer, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
