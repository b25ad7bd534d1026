import asyncio

from bench.interpreter.play.slots import Slots


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


async def test_one_sandbox_opens_ahead_and_turns_keep_their_order():
    slots, opening, playing = Slots(1), [], []
    opened, ended = ([asyncio.Event() for _ in range(3)] for _ in range(2))

    async def scenario(number):
        async with slots.queue(alone=False) as turn:
            opening.append(number)
            await opened[number].wait()
            await turn
            playing.append(number)
            await ended[number].wait()

    tasks = [asyncio.create_task(scenario(number)) for number in range(3)]
    opened[1].set()
    await settle()
    assert (opening, playing) == ([0, 1], [])
    opened[0].set()
    await settle()
    assert (opening, playing) == ([0, 1], [0])

    tasks[1].cancel()  # It must leave neither its room nor its turn taken.
    opened[2].set()
    ended[0].set()
    await settle()
    assert (opening, playing) == ([0, 1, 2], [0, 2])
    ended[2].set()
    await asyncio.wait(tasks)
