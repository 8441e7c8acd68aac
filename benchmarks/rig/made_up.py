"""Made-up people, machines and identifiers."""

from random import Random

_FIRST = ["amara", "bjorn", "chen", "dalia", "emeka", "farah", "goran", "hana", "ivo", "jun", "kavya", "lior"]
_LAST = ["abara", "brandt", "costa", "dahl", "eze", "fontaine", "gill", "haddad", "ito", "juarez", "kovac", "lund"]
_WORDS = ["billing", "payroll", "atlas", "harbor", "ledger", "orbit", "quarry", "relay", "summit", "tundra"]


class MadeUp(Random):
    def hex(self, digits: int) -> str:
        return f"{self.getrandbits(4 * digits):0{digits}x}"

    def uuid(self) -> str:
        text = self.hex(32)
        return f"{text[:8]}-{text[8:12]}-{text[12:16]}-{text[16:20]}-{text[20:]}"

    def login(self) -> str:
        return f"{self.choice(_FIRST)}.{self.choice(_LAST)}{self.randrange(1000)}"

    def email(self, domain: str = "example.com") -> str:
        return f"{self.login()}@{domain}"

    def name(self) -> str:
        return f"{self.choice(_WORDS)}-{self.hex(5)}"

    def address(self) -> str:
        return "10.{}.{}.{}".format(*self.randbytes(3))

    def time(self) -> str:
        day, second = divmod(self.randrange(28 * 86_400), 86_400)
        return f"2025-03-{day + 1:02}T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}Z"

    def browser(self) -> str:
        return (
            "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
            f"Chrome/{self.randrange(110, 135)}.0.{self.randrange(9999)}.0 Safari/537.36"
        )
