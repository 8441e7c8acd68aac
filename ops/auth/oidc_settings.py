"""The settings table `[oidc]`: which provider, and who gets which role."""

from collections.abc import Mapping
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from claimledger.ops.auth.person import Person, one_spelling
from claimledger.schemas.errors import ClaimledgerError


def _listed(value: object) -> object:
    """A variable holds a list with commas between its members."""
    return [each.strip() for each in value.split(",") if each.strip()] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class OidcSettings(BaseModel):
    """An account at the provider is never enough: a person must be named here, or be in a group that is."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    issuer: str | None = None
    client_id: str | None = None
    client_secret: str | None = Field(None, repr=False)
    scopes: str = "openid email profile"
    name_claim: str = "email"
    groups_claim: str = "groups"
    reviewers: Names = ()
    viewers: Names = ()
    reviewer_groups: Names = ()
    viewer_groups: Names = ()

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.model_fields_set:
            return self
        if not (self.issuer and self.client_id):
            raise ValueError("needs issuer and client_id")
        address = urlsplit(self.issuer)
        on_loopback = address.scheme == "http" and address.hostname in ("localhost", "127.0.0.1", "::1")
        if address.scheme != "https" and not on_loopback:
            raise ValueError("issuer must start with https://")
        if "openid" not in self.scopes.split():
            raise ValueError("scopes must include openid")
        if not (self.reviewers or self.viewers or self.reviewer_groups or self.viewer_groups):
            raise ValueError("must say who may sign in: set reviewers, viewers, reviewer_groups or viewer_groups")
        return self

    def person(self, claims: Mapping[str, Any]) -> Person:
        """Whom the provider's claims describe. Raises ClaimledgerError, saying why, if they may not sign in."""
        claimed = claims.get(self.name_claim)
        if not isinstance(claimed, str):
            raise ClaimledgerError(f"The provider sent no “{self.name_claim}” to know you by.")
        name = one_spelling(claimed)
        if self.name_claim == "email" and str(claims.get("email_verified")).lower() != "true":
            raise ClaimledgerError(f"The provider does not say that {name} is a verified address.")
        # Lower case turns a few other letters into ASCII ones (the Kelvin sign into k), which would be another's name.
        if name.isascii() and not claimed.isascii():
            raise ClaimledgerError(f"The provider's name for you only looks like {name}.")
        groups = claims.get(self.groups_claim)
        groups = groups if isinstance(groups, list) else [groups]
        if name in map(one_spelling, self.reviewers) or any(group in groups for group in self.reviewer_groups):
            return Person(name, "reviewer")
        if name in map(one_spelling, self.viewers) or any(group in groups for group in self.viewer_groups):
            return Person(name, "viewer")
        raise ClaimledgerError(f"{name} has no role here. Ask whoever runs this console to give you one.")
