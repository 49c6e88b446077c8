# Needs Kubernetes 1.30 or later, and the two Secrets and the ConfigMap that docs/deployment.md makes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: spelld
spec:
  replicas: 2
  selector:
    matchLabels: { app: spelld }
  template:
    metadata:
      labels: { app: spelld }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: spelld
          image: spelld:0.1.0
          args:
            - serve
            - --listen=0.0.0.0:50051
            # The kubelet's gRPC probes speak no TLS. This port answers them, and nothing else.
            - --health-listen=0.0.0.0:50052
            - --tls-cert=/run/secrets/spelld/tls.crt
            - --tls-key=/run/secrets/spelld/tls.key
            - --token-file=/run/secrets/spelld/token
            - --state-dir=/var/lib/spelld
            - --dictionary=shop=en
            - --dictionary=shop=/etc/spelld/products.txt
          ports:
            - { name: grpc, containerPort: 50051 }
          # The daemon listens only once its dictionaries are loaded.
          startupProbe: { grpc: { port: 50052 }, periodSeconds: 1, failureThreshold: 120 }
          readinessProbe: { grpc: { port: 50052 }, periodSeconds: 5, timeoutSeconds: 3 }
          livenessProbe: { grpc: { port: 50052 }, periodSeconds: 20, timeoutSeconds: 5 }
          # Goes on serving until the Service has stopped sending new connections here.
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            # With subPath, a changed ConfigMap would never reach the daemon.
            - { name: dictionaries, mountPath: /etc/spelld, readOnly: true }
            - { name: secrets, mountPath: /run/secrets/spelld, readOnly: true }
            - { name: state, mountPath: /var/lib/spelld }
      volumes:
        - { name: dictionaries, configMap: { name: spelld-dictionaries } }
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              - secret: { name: spelld-tls }
              - secret: { name: spelld-token }
        - { name: state, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: spelld
spec:
  selector: { app: spelld }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc }
