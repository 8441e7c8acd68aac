# One image for `claimledger worker` and `claimledger serve`. It holds no Kafka or Redis: point it at yours.
FROM python:3.11.13-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/claimledger && /opt/claimledger/bin/pip install --no-cache-dir /source

FROM python:3.11.13-slim-bookworm
COPY --from=build /opt/claimledger /opt/claimledger
RUN useradd --uid 10001 --create-home --home-dir /var/lib/claimledger claimledger
USER 10001
WORKDIR /var/lib/claimledger
ENV PATH=/opt/claimledger/bin:$PATH CLAIMLEDGER_HOME=/var/lib/claimledger
ENTRYPOINT ["claimledger"]
CMD ["--help"]
