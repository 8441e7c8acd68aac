"""The `[judge]` table of the settings."""

import json
from typing import Annotated, Any, Literal

import httpx
from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.limits import MAX_ATTEMPTS

Seconds = Annotated[float, Field(ge=0, le=86_400)]


class JudgeOptions(BaseModel):
    """There is no default endpoint: alerts go nowhere that the user has not named."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, coerce_numbers_to_str=True)

    endpoint: str | None = Field(None, repr=False)
    model: str | None = Field(None, min_length=1)
    api_key: SecretStr | None = None
    procedures: tuple[str, ...] = ()
    """The ids whose records are answered; by default, all."""
    attempts: int = Field(3, ge=1, le=MAX_ATTEMPTS)
    """Answers for one record, the first included."""
    concurrency: int = Field(4, ge=1, le=256)
    requests_per_minute: float = Field(300, ge=0.01, le=10**9)
    max_tokens: int | None = Field(None, ge=1)
    structured: Literal["auto", "on", "off"] = "auto"
    request: dict[str, Any] = Field(default_factory=dict, repr=False)
    """More members for each request's body, such as `temperature`."""
    timeout_seconds: Annotated[Seconds, Field(gt=0)] = 120
    retries: int = Field(5, ge=0, le=100)
    backoff_seconds: Seconds = 1
    max_wait_seconds: Seconds = 300
    grace_seconds: Seconds = 2
    """How old a record must be, so that an answer that was sent along with it is seen first."""

    @field_validator("endpoint")
    @classmethod
    def _is_a_url(cls, endpoint: str | None) -> str | None:
        try:
            if endpoint is None or ((url := httpx.URL(endpoint)).scheme in ("http", "https") and url.host):
                return endpoint
        except httpx.InvalidURL:
            pass
        raise ValueError("should be a URL, such as http://127.0.0.1:8000/v1")

    @field_validator("api_key")
    @classmethod
    def _fits_in_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("should be one line of ASCII")
        return SecretStr(text) if text else None

    @field_validator("procedures", mode="before")
    @classmethod
    def _split_at_commas(cls, ids: object) -> object:
        return [each.strip() for each in ids.split(",") if each.strip()] if isinstance(ids, str) else ids

    @field_validator("request", mode="before")
    @classmethod
    def _is_json(cls, members: object) -> object:
        try:
            members = json.loads(members if isinstance(members, str) else json.dumps(members))
        except (TypeError, ValueError):
            raise ValueError("should be a JSON object") from None
        if isinstance(members, dict) and (ours := members.keys() & {"model", "messages", "stream", "n"}):
            raise ValueError(f"may not set {', '.join(sorted(ours))}")
        return members

    @property
    def key(self) -> str:
        return self.api_key.get_secret_value() if self.api_key else ""

    @property
    def secrets(self) -> list[str]:
        """What to blot out of replies and logs. A short key is a placeholder, such as `none`, and may be any word."""
        url = httpx.URL(self.endpoint or "")
        in_query = [value for name, value in url.params.items() if "key" in name.lower()]
        return [secret for secret in (self.key, url.password, *in_query) if len(secret) >= 8]

    def require_model(self) -> tuple[httpx.URL, str]:
        """The URL of chat completions and the model's name, or an error that says how to set them."""
        if not (self.endpoint and self.model):
            raise ClaimledgerError(
                "no model is configured: give --endpoint and --model, "
                "or set CLAIMLEDGER_JUDGE_ENDPOINT and CLAIMLEDGER_JUDGE_MODEL"
            )
        url = httpx.URL(self.endpoint)
        return url.copy_with(
            path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        ), self.model
