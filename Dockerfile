FROM rust:1 AS build
WORKDIR /src
COPY . .
# A static binary needs nothing else in the image.
RUN cargo rustc --profile dist --locked --bin resolve-sinks -- -C target-feature=+crt-static

FROM scratch
# kpt and kustomize ask for the user by name.
COPY container/passwd /etc/passwd
COPY --from=build /src/target/dist/resolve-sinks /usr/local/bin/resolve-sinks
USER nobody
ENTRYPOINT ["/usr/local/bin/resolve-sinks"]
