# Set MEILI_KEY and VALKEY_PASSWORD in .env first; see .env.example. `npm run stack` runs this same file without Docker.
name: unbury

x-unbury: &unbury
  build: .
  restart: unless-stopped
  security_opt: ['no-new-privileges:true']

x-settings: &settings
  REDIS_URL: redis://:${VALKEY_PASSWORD:?set it in .env}@valkey:6379
  UNBURY_CONTACT: ${UNBURY_CONTACT:-}
  UNBURY_LOG: ${UNBURY_LOG:-}

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 20s

services:
  site:
    <<: *unbury
    command: ['serve', '--host', '0.0.0.0']
    environment:
      <<: *settings
      MEILI_URL: http://meilisearch:7700
      MEILI_KEY: ${MEILI_KEY:?set it in .env}
      UNBURY_URL: ${UNBURY_URL:-}
    ports: ['${PUBLISH:-127.0.0.1:3000}:3000']
    volumes: ['data:/data']
    depends_on:
      valkey: { condition: service_healthy }
      meilisearch: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test:
        [
          'CMD',
          'node',
          '-e',
          "fetch('http://127.0.0.1:3000/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))",
        ]

  # A worker keeps nothing on disk, so any number can run: docker compose up -d --scale worker=4
  worker:
    <<: *unbury
    command: ['worker']
    environment: *settings
    deploy: { replicas: 2 }
    depends_on:
      valkey: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test: ['CMD', 'node', '-e', "net.connect(6379, 'valkey', () => process.exit(0))"]

  # What it holds is sent again from the site's database, so it saves nothing, and no forum's credential reaches its disk.
  valkey:
    image: valkey/valkey:9.1
    restart: unless-stopped
    command:
      [
        'valkey-server',
        '--requirepass',
        '${VALKEY_PASSWORD:?set it in .env}',
        '--maxmemory-policy',
        'noeviction',
        '--save',
        '',
      ]
    healthcheck:
      <<: *checks
      test: ['CMD-SHELL', "valkey-cli ping | grep -qE 'PONG|NOAUTH'"]

  meilisearch:
    image: getmeili/meilisearch:v1.53.2
    restart: unless-stopped
    environment:
      MEILI_MASTER_KEY: ${MEILI_KEY:?set it in .env}
      MEILI_ENV: production
      MEILI_NO_ANALYTICS: 'true'
      MEILI_LOG_LEVEL: WARN
    # Its data opens only in the version that wrote it. With a new version, name a new volume, and Unbury fills it.
    volumes: ['meilisearch-1-53-2:/meili_data']
    healthcheck:
      <<: *checks
      test: ['CMD', 'curl', '-fsS', 'http://127.0.0.1:7700/health']

volumes:
  data:
  meilisearch-1-53-2:
