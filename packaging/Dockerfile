# The hub alone: give it a Postgres in PLENUM_DATABASE_URL, as compose.yaml does.
# From the repository's root: docker build --file packaging/Dockerfile --tag plenum .

FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --locked --release --bin plenum && strip -o /plenum target/release/plenum

FROM debian:trixie-slim
# `plenum admin backup` needs a pg_dump that is no older than the server.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home plenum
COPY --from=build /plenum /usr/local/bin/plenum
USER 10001
WORKDIR /home/plenum
ENV PLENUM_LISTEN=0.0.0.0:7420 PLENUM_REGISTRATION=invite
EXPOSE 7420
HEALTHCHECK --interval=10s --start-period=30s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7420/readyz"]
ENTRYPOINT ["plenum"]
CMD ["serve"]
