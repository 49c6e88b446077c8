# Needs the Secret spelld-token and the ConfigMap spelld-dictionaries: see docs/deployment.md.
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
            # The kubelet's gRPC probes speak no TLS. Every call but health still needs the
            # token, and the NetworkPolicy below says who may connect.
            - --insecure
            - --token-file=/run/secrets/spelld/token
            - --state-dir=/var/lib/spelld
            - --dictionary=shop=en
            - --dictionary=shop=/etc/spelld/products.txt
          ports:
            - { name: grpc, containerPort: 50051 }
          # The daemon listens only once its dictionaries are loaded.
          startupProbe: { grpc: { port: 50051 }, periodSeconds: 1, failureThreshold: 120 }
          readinessProbe: { grpc: { port: 50051 }, periodSeconds: 5, timeoutSeconds: 3 }
          livenessProbe: { grpc: { port: 50051 }, periodSeconds: 20, timeoutSeconds: 5 }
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
            - { name: token, mountPath: /run/secrets/spelld, readOnly: true }
            - { name: state, mountPath: /var/lib/spelld }
      volumes:
        - { name: dictionaries, configMap: { name: spelld-dictionaries } }
        - { name: token, secret: { secretName: spelld-token, defaultMode: 0440 } }
        - { name: state, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: spelld
spec:
  selector: { app: spelld }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: spelld
spec:
  podSelector:
    matchLabels: { app: spelld }
  ingress:
    - from:
        - podSelector:
            matchLabels: { spelld-client: "true" }
      ports:
        - port: grpc
