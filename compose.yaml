# Two replicas behind nginx. See docs/deployment.md.

x-replica: &replica
  build: .
  environment:
    ES_LAB_PREFIX: ${ES_LAB_PREFIX:-}
    ES_LAB_PROCS: ${ES_LAB_PROCS:-auto}
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  lab-1: *replica
  lab-2: *replica

  nginx:
    image: nginx:1.28-alpine
    ports:
      - ${HTTP_PORT:-8080}:80
      - ${HTTPS_PORT:-8443}:443
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/tls:/etc/nginx/tls:ro
    depends_on:
      # nginx looks the replicas up when it starts, so it restarts when they are replaced.
      lab-1: { condition: service_healthy, restart: true }
      lab-2: { condition: service_healthy, restart: true }
    restart: unless-stopped
