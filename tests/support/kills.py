"""Play hard, kill the bot at random moments, and check that nothing was lost or doubled."""

import asyncio
import re
import signal

from tests.support.playing import hand_in, right, wrong


class Player:
    """Each game is `goal` right answers and then three wrong ones, so every recorded score is foreseeable."""

    def __init__(self, discord, channel):
        self.discord, self.channel, self.user = discord, channel, channel + 1000
        self.games = self.score = 0
        self.lives, self.hand, self.playing = 3, (), False

    @staticmethod
    def goal(game):
        return game % 7 + 1

    def read(self, post):
        if ended := re.search(r"# Score (\d+)", post):
            assert int(ended[1]) == self.goal(self.games), post
            self.finish()
        elif state := re.search(r"(\d) li(?:ves|fe) · Score \*\*(\d+)", post):
            lives, score = map(int, state.groups())
            assert score >= self.score and lives <= self.lives, f"went back from {self.score}, {self.lives}: {post}"
            assert lives == 3 or score == self.goal(self.games), f"lost a life unfairly: {post}"
            self.lives, self.score, self.hand, self.playing = lives, score, hand_in(post), True

    def finish(self):
        self.games, self.score, self.lives, self.playing = self.games + 1, 0, 3, False

    def catch_up(self, recorded):
        """After a kill: read what was posted, and allow for a last verdict that was stored but never sent."""
        while not self.discord.gateway[self.channel].empty():
            self.read(self.discord.gateway[self.channel].get_nowait())
        if recorded == self.games + 1 and self.lives == 1:
            self.finish()
        assert recorded == self.games, f"{self.games} games were played and {recorded} recorded"

    async def play(self):
        text = "!play"  # which shows the hand, if there is one
        while True:
            await self.discord.say(self.user, self.channel, text)
            self.read(post := await self.discord.gateway[self.channel].get())
            if "slow down" in post:
                return
            answer = right if self.score < self.goal(self.games) else wrong
            text = answer(self.hand) if self.playing else "!play"


async def play_through_kills(bot, kills, rng, progress=lambda done: None):
    """The number of results, all of which have been checked."""
    players = [Player(bot.discord, channel) for channel in bot.discord.channels]
    await bot.start()
    for done in range(1, kills + 1):
        playing = asyncio.gather(*(player.play() for player in players))
        while not (playing.done() or any(player.games for player in players)):  # noqa: ASYNC110
            await asyncio.sleep(0.02)  # so that there is a result to lose, however slow the machine
        await asyncio.sleep(rng.uniform(0.02, 0.3))
        await bot.kill()
        playing.cancel()
        outcome = (await asyncio.gather(playing, return_exceptions=True))[0]
        if isinstance(outcome, Exception):
            raise outcome
        if rng.random() < 0.1:  # and sometimes while it starts
            await bot.start(wait=False)
            await asyncio.sleep(rng.uniform(0.2, 0.5))
            await bot.kill()
        await bot.start()
        recorded = dict(bot.query("SELECT player, count(*) FROM results GROUP BY player"))
        for player in players:
            player.catch_up(recorded.get(player.user, 0))
        progress(done)
    assert await bot.exit_code(signal.SIGTERM) == 0
    results = bot.query("SELECT name, score FROM results ORDER BY id")
    for player in players:
        scores = [score for name, score in results if name == f"user{player.user}"]
        assert scores == [player.goal(game) for game in range(player.games)]
    assert bot.toplist() == results
    assert bot.query("PRAGMA integrity_check") == [("ok",)]
    assert "Traceback" not in bot.log
    return len(results)
