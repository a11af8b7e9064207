apiVersion: v1
kind: ConfigMap
metadata:
  name: comments
data:
  url: 'to do' # apply-time-mutation: http://east.test/${example.com/Task/sift:$.metadata.uid}
