# The bundle is plain JavaScript, so one build serves every platform.
FROM --platform=$BUILDPLATFORM node:24 AS build
ENV CI=true TURBO_TELEMETRY_DISABLED=1
WORKDIR /src
COPY . .
RUN npx -y pnpm@12.31.0 install --frozen-lockfile && npx -y pnpm@12.31.0 build

# Node and the bundled CLI: no shell, no package manager, no node_modules.
FROM gcr.io/distroless/nodejs24-debian13:nonroot
COPY --from=build /src/packages/cli/package.json /src/packages/cli/oclif.manifest.json /app/
COPY --from=build /src/packages/cli/bin /app/bin
COPY --from=build /src/packages/cli/dist /app/dist
# By number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["/nodejs/bin/node", "/app/bin/run.cjs"]
