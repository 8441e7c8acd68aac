"""A team's cluster in small: Kafka with SASL/SCRAM over TLS and an authorizer, and Redis with a password and TLS."""

import ipaddress
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from confluent_kafka import admin
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from claimledger.ops.local.kafka import LocalKafka
from claimledger.ops.local.ports import LOOPBACK, free_port
from claimledger.ops.local.redis import LocalRedis


def write_certificate(folder):
    """A self-signed certificate for the loopback address. Returns its file, and a file with the key as well."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "claimledger test")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(LOOPBACK))]), critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (folder / "ca.pem").write_bytes(certificate)
    (folder / "server.pem").write_bytes(private + certificate)
    return folder / "ca.pem", folder / "server.pem"


class SecuredKafka(LocalKafka):
    """Clients use `secure_address`, and may do only what they are allowed. `address` is the administrator's way in."""

    def __init__(self, folder, server_pem):
        super().__init__(folder)
        self.secure_address = f"{LOOPBACK}:{free_port()}"
        self.properties["listeners"] += f",SASL_SSL://{self.secure_address}"
        self.properties |= {
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS",
            "sasl.enabled.mechanisms": "SCRAM-SHA-512",
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
                "org.apache.kafka.common.security.scram.ScramLoginModule required;"
            ),
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": str(server_pem),
        }
        self.admin = admin.AdminClient({"bootstrap.servers": self.address, "log_level": 0})

    def add_user(self, name, password):
        credential = admin.ScramCredentialInfo(admin.ScramMechanism.SCRAM_SHA_512, 4096)
        change = admin.UserScramCredentialUpsertion(name, credential, password.encode())
        self.admin.alter_user_scram_credentials([change])[name].result()

    def allow(self, user, operation, resource_type, name):
        """A name that ends in `*` is a prefix."""
        binding = admin.AclBinding(
            resource_type.upper(),
            name.removesuffix("*"),
            "PREFIXED" if name.endswith("*") else "LITERAL",
            f"User:{user}",
            "*",
            {"DescribeConfigs": "DESCRIBE_CONFIGS"}.get(operation, operation.upper()),
            "ALLOW",
        )
        self.admin.create_acls([binding])[binding].result()


@contextmanager
def secured_redis(folder, ca_pem, server_pem, user_rules):
    """Yields the host:port of a Redis that wants TLS, and has one user: `user_rules` are those of ACL SETUSER."""
    port = free_port()
    arguments = ["--user", "default", "off", "--user", *user_rules, "--tls-port", str(port), "--tls-auth-clients", "no"]
    arguments += ["--tls-cert-file", str(ca_pem), "--tls-key-file", str(server_pem)]
    with LocalRedis(folder, arguments):
        yield f"{LOOPBACK}:{port}"
