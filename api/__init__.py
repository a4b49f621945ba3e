"""isoclique"""
