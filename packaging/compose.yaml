# A hub and its Postgres. Set POSTGRES_PASSWORD, or put it in packaging/.env, and then:
#   docker compose --file packaging/compose.yaml up
name: plenum

services:
  hub:
    build:
      context: ..
      dockerfile: packaging/Dockerfile
    environment:
      PLENUM_DATABASE_URL: postgres://plenum@postgres/plenum
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
      PLENUM_PUBLIC_URL: ${PLENUM_PUBLIC_URL:-http://127.0.0.1:7420}
    # Only this machine, as the hub speaks plain HTTP. Others come through a TLS proxy.
    ports: ["127.0.0.1:7420:7420"]
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    # The hub takes up to 14 s to drain and exit.
    stop_grace_period: 20s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: plenum
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, on which the server that only sets up the database does not listen.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "plenum"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
