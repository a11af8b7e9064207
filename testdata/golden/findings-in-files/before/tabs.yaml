apiVersion: eventing.knative.dev/v1
kind: Trigger
spec:
	a: 1
