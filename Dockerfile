# One image for every service and command: `tiffin serve order`, `tiffin provision`, `tiffin monitor`.
FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
COPY scripts scripts
COPY packages packages
COPY services services
COPY web web
RUN npm ci --ignore-scripts --no-audit --no-fund && node scripts/build.js

FROM node:24-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --workspaces=false --ignore-scripts --no-audit --no-fund

FROM node:24-slim AS runtime
WORKDIR /app
ENV NODE_ENV=production PATH=/app/bin:$PATH
COPY --from=dependencies /app/node_modules node_modules
COPY package.json ./
COPY bin bin
RUN ln -s tiffin.js bin/tiffin
USER 1000:1000
ENTRYPOINT ["tiffin"]

# For Tilt: one service, built on the host, in files that live update may replace.
FROM runtime AS dev
ARG SERVICE
COPY --chown=1000:1000 bin bin
COPY --chown=1000:1000 dist/packages dist/packages
COPY --chown=1000:1000 dist/services/${SERVICE} dist/services/${SERVICE}
ENTRYPOINT ["node", "--watch", "--watch-preserve-output", "bin/tiffin.js"]

FROM runtime
COPY --from=build /app/dist dist
