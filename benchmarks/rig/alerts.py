"""Five kinds of made-up alert, from a flat audit line to a nested detection, each with an honest answer."""

from typing import Any

from rig.made_up import MadeUp

Json = dict[str, Any]


def _answer(verdict: str, reasoning: str, *claims: tuple[str, str, Any]) -> Json:
    cited = [{"claim": claim, "field": field, "value": value} for claim, field, value in claims]
    return {"verdict": verdict, "reasoning": reasoning, "claims": cited}


def repository_change(made: MadeUp) -> tuple[Json, Json]:
    actor, repository, source = made.login(), f"example/{made.name()}", made.address()
    alert = {
        "action": "repository.visibility_changed",
        "actor": actor,
        "actor_id": made.randrange(10**8),
        "actor_ip": source,
        "actor_location": {"country_code": made.choice(["DE", "BR", "IN", "CA"])},
        "created_at": made.time(),
        "document_id": made.hex(22),
        "organization": "example",
        "previous_visibility": "private",
        "repository": repository,
        "user_agent": made.browser(),
        "visibility": "public",
    }
    return alert, _answer(
        "Suspicious",
        f"The account {actor} switched {repository} from private to public, which exposes its code and history to "
        "anyone. That can be a planned release, but the record does not show an approval, so the owner should confirm.",
        (f"The event records a change to the visibility of {repository}.", "action", alert["action"]),
        (f"The repository is public after the change by {actor}.", "visibility", "public"),
        (f"The change was made by the account {actor}.", "actor", actor),
        (f"The request came from {source}.", "actor_ip", source),
    )


def sign_in(made: MadeUp) -> tuple[Json, Json]:
    user, source, application = made.email(), made.address(), made.name()
    alert = {
        "id": made.uuid(),
        "published": made.time(),
        "eventType": "user.session.start",
        "severity": "INFO",
        "actor": {"id": made.hex(20), "type": "User", "email": user},
        "client": {
            "ipAddress": source,
            "device": "Computer",
            "userAgent": made.browser(),
            "location": {"city": made.choice(["Lyon", "Osaka", "Recife"]), "postalCode": str(made.randrange(99_999))},
        },
        "authentication": {"factor": "WEBAUTHN", "sessionId": made.hex(26), "step": 0, "newDevice": False},
        "outcome": {"result": "SUCCESS", "reason": None},
        "target": [{"id": made.hex(20), "type": "Application", "name": application}],
    }
    return alert, _answer(
        "Benign",
        f"{user} signed in to {application} with a security key from a device that was already known. The event is a "
        "single successful login from an ordinary desktop browser, and nothing in it points to a stolen session.",
        (f"The sign-in to {application} succeeded.", "outcome.result", "SUCCESS"),
        (f"The account that signed in is {user}.", "actor.email", user),
        ("Authentication used a WebAuthn factor.", "authentication.factor", "WEBAUTHN"),
        (f"The device at {source} was not new to the account.", "authentication.newDevice", False),
        (f"The login came from {source}.", "client.ipAddress", source),
    )


def cloud_call(made: MadeUp) -> tuple[Json, Json]:
    role, bucket, source, account = made.name(), made.name(), made.address(), str(made.randrange(10**11, 10**12))
    issuer = {"type": "Role", "principalId": made.hex(21), "arn": f"arn:cloud:iam::{account}:role/{role}", "name": role}
    alert = {
        "eventVersion": "1.09",
        "eventID": made.uuid(),
        "eventTime": made.time(),
        "eventSource": "storage.cloud.example.com",
        "eventName": "DeleteBucketEncryption",
        "region": made.choice(["eu-west-1", "us-east-2", "ap-south-1"]),
        "sourceIPAddress": source,
        "userAgent": f"cloud-cli/2.{made.randrange(30)}.4 Python/3.11.8 Linux/6.1 exe/x86_64 command/storage",
        "userIdentity": {
            "type": "AssumedRole",
            "arn": f"arn:cloud:sts::{account}:assumed-role/{role}/{made.login()}",
            "accountId": account,
            "accessKeyId": made.hex(20).upper(),
            "sessionContext": {
                "sessionIssuer": issuer,
                "attributes": {"creationDate": made.time(), "mfaAuthenticated": "false"},
            },
        },
        "requestParameters": {"bucketName": bucket, "host": f"{bucket}.storage.cloud.example.com", "encryption": ""},
        "responseElements": None,
        "requestID": made.uuid(),
        "readOnly": False,
        "resources": [{"accountId": account, "type": "Storage::Bucket", "arn": f"arn:cloud:storage:::{bucket}"}],
        "tlsDetails": {"tlsVersion": "TLSv1.3", "cipherSuite": "TLS_AES_128_GCM_SHA256"},
    }
    session = "userIdentity.sessionContext"
    return alert, _answer(
        "Suspicious",
        f"A session of the role {role} removed default encryption from the bucket {bucket} using the command line. "
        "The session was opened without MFA, and weakening a bucket by hand is unusual enough to check with its team.",
        (f"The call from {source} deleted the encryption settings of a bucket.", "eventName", alert["eventName"]),
        (f"The bucket affected is {bucket}.", "requestParameters.bucketName", bucket),
        (f"The caller had assumed the role {role}.", f"{session}.sessionIssuer.name", role),
        (f"The session of {role} was not authenticated with MFA.", f"{session}.attributes.mfaAuthenticated", "false"),
        (f"The request came from {source}.", "sourceIPAddress", source),
    )


def data_leaving(made: MadeUp) -> tuple[Json, Json]:
    sender, recipient, count = made.email(), made.email("example.net"), made.randrange(2, 400)
    files = [
        {
            "name": f"{made.name()}.xlsx",
            "sizeBytes": made.randrange(10**7),
            "sha256": made.hex(64),
            "category": "Spreadsheet",
            "owner": sender,
        }
        for _ in range(made.randrange(1, 7))
    ]
    alert = {
        "Id": made.uuid(),
        "CreationTime": made.time(),
        "Operation": "RuleMatch",
        "Workload": "Mail",
        "Message": {"From": sender, "To": [recipient], "Subject": f"Figures for {made.name()}", "Encrypted": False},
        "Policy": {
            "Id": made.uuid(),
            "Name": "Payment data leaving the company",
            "Rules": [
                {
                    "Id": made.uuid(),
                    "Severity": "High",
                    "Actions": ["NotifyUser", "GenerateAlert"],
                    "Matches": [{"Type": "Card number", "Count": count, "Confidence": 85}],
                }
            ],
        },
        "Attachments": files,
    }
    return alert, _answer(
        "Suspicious",
        f"{sender} mailed a spreadsheet holding {count} card numbers to an outside address, and the message was not "
        "encrypted. The rule only notified the sender, so the data probably left and the recipient should be reviewed.",
        (f"The rule matched {count} card numbers.", "Policy.Rules[0].Matches[0].Count", count),
        (f"The message went to {recipient}.", "Message.To[0]", recipient),
        (f"The message from {sender} was not encrypted.", "Message.Encrypted", False),
        (f"One attachment is the spreadsheet {files[0]['name']}.", "Attachments[0].name", files[0]["name"]),
    )


def detection(made: MadeUp) -> tuple[Json, Json]:
    host, user, remote = made.name(), made.login(), made.address()
    processes = [
        {
            "pid": made.randrange(65_536),
            "image": {"name": program, "path": f"C:\\Windows\\System32\\{program}", "sha256": made.hex(64)},
            "commandLine": f'{program} /quiet /session:{made.hex(12)} "C:\\Users\\{user}\\Temp\\{made.name()}.dat"',
            "startedAt": made.time(),
            "signed": True,
        }
        for program in ["powershell.exe", "winword.exe", *["svchost.exe"] * made.choice([0, 1, 2, 3, 5, 9, 20])]
    ]
    processes[0]["commandLine"] = f"powershell.exe -NoProfile -WindowStyle Hidden -EncodedCommand {made.hex(160)}"
    alert = {
        "metadata": {"customerId": made.hex(32), "offset": made.randrange(10**9), "createdAt": made.time()},
        "detection": {
            "id": made.uuid(),
            "name": "Document started a hidden shell",
            "description": "An office application started a scripting host with an encoded command, as macros do "
            "when they fetch a second stage. Review the process tree and the connections that followed.",
            "severity": 4,
            "tactic": "Execution",
            "blocked": False,
            "host": {"name": host, "platform": "Windows", "address": made.address(), "user": user},
            "processes": processes,
            "connections": [{"remoteAddress": remote, "remotePort": 443, "protocol": "TCP", "direction": "outbound"}],
        },
    }
    answer = _answer(
        "Malicious",
        f"On {host}, a Word document started a hidden PowerShell with an encoded command, which then connected out to "
        f"{remote}. This is how a macro fetches a second stage, and since it was not blocked the host needs isolating.",
        (f"The detection was raised on the host {host}.", "detection.host.name", host),
        (f"The process that ran for {user} is powershell.exe.", "detection.processes[0].image.name", "powershell.exe"),
        (f"The activity on {host} was not blocked.", "detection.blocked", False),
        (f"A connection went out to {remote}.", "detection.connections[0].remoteAddress", remote),
    )
    hidden = {"claim": "The shell was started with a hidden window.", "field": "detection.processes[0].commandLine"}
    answer["claims"].append(hidden | {"quote": "-WindowStyle Hidden"})
    return alert, answer


KINDS = (repository_change, sign_in, cloud_call, data_leaving, detection)
WEIGHTS = (4, 5, 5, 3, 3)
