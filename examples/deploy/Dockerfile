# From the root of the repository: docker build -f examples/deploy/Dockerfile -t spelld:0.1.0 .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# The daemon loads the stock plugins that lie beside it.
COPY --from=build /src/target/release/spelld /src/target/release/libspelld_metric_*.so /opt/spelld/
COPY LICENSE-APACHE LICENSE-MIT /opt/spelld/licences/
COPY dictionaries/en/NOTICE /opt/spelld/licences/NOTICE-en
COPY dictionaries/aliases/NOTICE /opt/spelld/licences/NOTICE-aliases
RUN install -d -m 700 -o 10001 -g 10001 /var/lib/spelld
ENV PATH=/opt/spelld:$PATH
USER 10001:10001
EXPOSE 50051
ENTRYPOINT ["spelld"]
CMD ["serve", "--listen", "0.0.0.0:50051", "--state-dir", "/var/lib/spelld", \
     "--tls-cert", "/run/secrets/spelld/tls.crt", "--tls-key", "/run/secrets/spelld/tls.key", \
     "--token-file", "/run/secrets/spelld/token"]
