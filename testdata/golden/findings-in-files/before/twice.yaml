apiVersion: v1
kind: A
kind: B
