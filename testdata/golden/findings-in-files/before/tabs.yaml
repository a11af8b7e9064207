apiVersion: v1
kind: A
spec:
	a: 1
