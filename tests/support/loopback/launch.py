"""Runs a module as a program, with discord.py pointed at loopback: `launch.py PORT MODULE`."""

import os
import runpy
import sys

import discord
import yarl

port, module = sys.argv[1:]
discord.http.Route.BASE = f"{os.environ.get('LOOPBACK_SCHEME', 'http')}://127.0.0.1:{port}/api/v10"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/")
del sys.argv[1:]
runpy.run_module(module, run_name="__main__")
