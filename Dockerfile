FROM rust:1 AS build
WORKDIR /src
COPY . .
# Naming the target keeps the static flag away from build scripts and proc macros.
RUN target=$(rustc --print host-tuple) \
    && RUSTFLAGS='-C target-feature=+crt-static' cargo build --release --locked --target "$target" \
    && cp "target/$target/release/resolve-sinks" /resolve-sinks

FROM scratch
# kpt and kustomize ask for the user by name.
COPY container/passwd /etc/passwd
COPY --from=build /resolve-sinks /usr/local/bin/resolve-sinks
USER nobody
ENTRYPOINT ["/usr/local/bin/resolve-sinks"]
