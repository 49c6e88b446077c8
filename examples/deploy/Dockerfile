# From the root of the repository: docker build -f examples/deploy/Dockerfile -t spelld:0.1.0 .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN mkdir /opt/spelld && tar -xzf "$(release/archive.py)" -C /opt/spelld --strip-components=1

FROM debian:bookworm-slim
# The binary, the stock plugins beside it, and the licences of all that they hold.
COPY --from=build /opt/spelld /opt/spelld
RUN install -d -m 700 -o 10001 -g 10001 /var/lib/spelld
ENV PATH=/opt/spelld:$PATH
USER 10001:10001
EXPOSE 50051
ENTRYPOINT ["spelld"]
CMD ["serve", "--listen", "0.0.0.0:50051", "--state-dir", "/var/lib/spelld", \
     "--tls-cert", "/run/secrets/spelld/tls.crt", "--tls-key", "/run/secrets/spelld/tls.key", \
     "--token-file", "/run/secrets/spelld/token"]
