apiVersion: v1
<<<<<<< HEAD
kind: A
=======
kind: B
>>>>>>> other
