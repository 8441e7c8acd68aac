# Everything on one machine, reachable from that machine only. There are no default secrets, so first:
#
#   (umask 077; for name in REDIS CLICKHOUSE GRAFANA; do echo "${name}_PASSWORD=$(openssl rand -hex 24)"; done > .env)
#   docker compose up --detach --build --wait
#   docker compose exec serve claimledger users link
name: claimledger

x-claimledger: &claimledger
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz', timeout=4)"]
    interval: 10s
    timeout: 5s
    retries: 6
    start_period: 60s

x-connections: &connections
  CLAIMLEDGER_KAFKA: kafka:19092
  CLAIMLEDGER_REDIS: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "4"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 30s
      timeout: 20s
      retries: 5
      start_period: 60s

  redis:
    image: redis:7.4.2-alpine
    restart: unless-stopped
    volumes: ["redis:/data"]
    command:
      [redis-server, --maxmemory-policy, noeviction, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 3s
      retries: 20

  clickhouse:
    image: clickhouse/clickhouse-server:26.8
    restart: unless-stopped
    volumes: ["clickhouse:/var/lib/clickhouse"]
    ulimits:
      nofile: 262144
    environment:
      CLICKHOUSE_DB: claimledger
      CLICKHOUSE_USER: claimledger
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in .env}
    healthcheck:
      # By name, because during its first set-up the server listens on loopback alone.
      test: [CMD, wget, --quiet, --output-document=-, "http://clickhouse:8123/ping"]
      interval: 5s
      timeout: 3s
      retries: 30

  worker:
    <<: *claimledger
    command: [worker, --host, 0.0.0.0, --port, "8080"]
    environment: *connections
    deploy:
      replicas: 2
    depends_on:
      kafka: {condition: service_healthy}
      redis: {condition: service_healthy}

  serve:
    <<: *claimledger
    command: [serve, --host, 0.0.0.0, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["home:/var/lib/claimledger"]
    environment:
      <<: *connections
      CLAIMLEDGER_CLICKHOUSE: http://claimledger:${CLICKHOUSE_PASSWORD:?set it in .env}@clickhouse:8123/claimledger
      CLAIMLEDGER_CONSOLE_URL: http://127.0.0.1:8080
    depends_on:
      kafka: {condition: service_healthy}
      clickhouse: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./ops/monitoring/rules.yml:/etc/prometheus/rules.yml:ro
      - ./ops/monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
    healthcheck:
      test: [CMD, wget, -q, -O, "-", "http://127.0.0.1:9090/-/ready"]
      interval: 10s
      timeout: 3s
      retries: 12

  grafana:
    image: grafana/grafana:12.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./ops/monitoring/dashboard.json:/etc/grafana/dashboards/claimledger.json:ro
    configs:
      - {source: grafana-datasource, target: /etc/grafana/provisioning/datasources/prometheus.yml}
      - {source: grafana-dashboards, target: /etc/grafana/provisioning/dashboards/claimledger.yml}
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    healthcheck:
      test: [CMD, wget, -q, -O, "-", "http://127.0.0.1:3000/api/health"]
      interval: 10s
      timeout: 3s
      retries: 12
    depends_on:
      prometheus: {condition: service_healthy}

configs:
  grafana-datasource:
    content: |
      apiVersion: 1
      datasources:
        - {name: Prometheus, uid: prometheus, type: prometheus, access: proxy, url: "http://prometheus:9090", isDefault: true}
  grafana-dashboards:
    content: |
      apiVersion: 1
      providers:
        - {name: claimledger, type: file, options: {path: /etc/grafana/dashboards}}

volumes:
  clickhouse:
  grafana:
  home:
  kafka:
  prometheus:
  redis:
