apiVersion: v2
name: tiffin
description: The backend of a food-delivery marketplace, from checkout to the store's payout
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.30.0-0'
