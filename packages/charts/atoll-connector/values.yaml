# The join command from `atollctl register` sets all of these.
image: atoll-agent:0.2.0
imagePullSecrets: []
hubUrl: https://portal.example.com

# The PEM certificate of the hub's authority, if it is a private one.
hubCa: ''

# The HTTP proxy through which the connector reaches the hub. Add --set proxyUrl=... to the join command.
proxyUrl: ''

# While this is set, an install or upgrade makes the connector a cluster-admin. It gives that up
# as soon as the hub has answered.
joinToken: ''
