# Copy env.example to .env in this folder, fill it in, and run: docker compose up -d --build
name: playhall

x-settings: &settings
  PLAYHALL_DATABASE_URL: postgresql://playhall:${POSTGRES_PASSWORD:?set it in .env}@postgres/playhall
  PLAYHALL_REDIS_URL: redis://redis:6379/0
  PLAYHALL_KEY: ${PLAYHALL_KEY:?set it in .env}
  PLAYHALL_DISCORD_SHARD_COUNT: ${DISCORD_TOKEN:+${WORKERS:-1}}
  PLAYHALL_TELEGRAM_WEBHOOK: ${PLAYHALL_TELEGRAM_WEBHOOK_URL:+0.0.0.0:8081}
  PLAYHALL_WEB: ${PLAYHALL_PUBLIC_URL:+0.0.0.0:8080}
  PLAYHALL_MONITOR: 0.0.0.0:9090

x-worker: &worker
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s
  volumes: ["files:/data"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  worker-0:
    <<: *worker
    environment:
      <<: *settings
      PLAYHALL_DISCORD_SHARDS: ${DISCORD_TOKEN:+0}
    # The site, Telegram's webhook and monitoring, for a reverse proxy on this host.
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:8081:8081", "127.0.0.1:9090:9090"]

  worker-1:
    <<: *worker
    profiles: [two-workers]
    environment:
      <<: *settings
      PLAYHALL_DISCORD_SHARDS: ${DISCORD_TOKEN:+1}
      # Only one process can poll, so this one serves Telegram only by webhook.
      TELEGRAM_TOKEN: ${PLAYHALL_TELEGRAM_WEBHOOK_URL:+${TELEGRAM_TOKEN}}
    ports: ["127.0.0.1:8180:8080", "127.0.0.1:8181:8081", "127.0.0.1:9190:9090"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: playhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["record:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, playhall]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in it needs to last.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, volatile-lru]

volumes:
  record:
  files:
