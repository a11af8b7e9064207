apiVersion: eventing.knative.dev/v1
<<<<<<< HEAD
kind: Trigger
=======
kind: Broker
>>>>>>> other
spec: {broker: default}
