apiVersion: example.com/v1
kind: App
metadata:
  name: app
args:
- new
- one # apply-time-mutation: -a=${example.com/Task/a:$.metadata.uid}
- two # apply-time-mutation: -b=${example.com/Task/b:$.metadata.uid}
