FROM node:22-bookworm-slim AS build
# The compiler is for better-sqlite3, on a platform that has no prebuilt binary.
RUN apt-get update && apt-get install -y --no-install-recommends g++ make python3
WORKDIR /app
COPY . .
ENV ONNXRUNTIME_NODE_INSTALL=skip
# Installing builds too. onnxruntime-node is a development dependency because of its size, and the image keeps it for its speed.
RUN npm ci \
  && mv node_modules/onnxruntime-node /tmp/ \
  && npm prune --omit=dev --ignore-scripts \
  && mv /tmp/onnxruntime-node node_modules/ \
  && rm -rf node_modules/onnxruntime-node/bin/*/darwin node_modules/onnxruntime-node/bin/*/win32 apps/web/.next/cache

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data \
  && ln -s /app/dist/unbury.js /usr/local/bin/unbury
COPY --from=build /app /app
USER node
WORKDIR /data
ENV UNBURY_DATA=/data
EXPOSE 3000
# tini passes signals on and reaps the browser's processes.
ENTRYPOINT ["tini", "--", "unbury"]
CMD ["serve", "--host", "0.0.0.0"]
