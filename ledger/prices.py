"""What tokens cost: the settings' `[prices]`, such as `"small-model" = {input = 0.8, output = 4}`."""

from pydantic import BaseModel, ConfigDict, Field, RootModel


class Price(BaseModel):
    """For a million tokens, in the user's own currency."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class Prices(RootModel[dict[str, Price]]):
    """By the model's exact name."""

    def cost(self, model: str | None, input_tokens: int | None, output_tokens: int | None) -> float | None:
        """None when there is no price, or no count of tokens."""
        price = self.root.get(model or "")
        if price is None or (input_tokens is None and output_tokens is None):
            return None
        return ((input_tokens or 0) * price.input + (output_tokens or 0) * price.output) / 1_000_000
