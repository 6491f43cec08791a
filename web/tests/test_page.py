"""The page, as its players use it."""

import gzip
import json
import unittest
from pathlib import Path

from driver import WEB, Player, address

LARGEST_DOWNLOAD = 12 * 2**20

# Places on the title screen.
EXPEDITION = (306, 254)
CLASSIC = (190, 447)
WAR = (180, 505)
SAVES = (378, 553)
# And elsewhere.
SKIP_LESSONS = (640, 609)
SET_OUT = (1060, 658)
FIRST_STOP = (220, 440)
LONE_CARD = (640, 440)
FIRST_MOVE = (100, 620)
COPY_LINK = (878, 23)
SAVE_WAR = (935, 23)
START_WAR = (795, 614)
WALL_TOOL = (40, 165)
OPEN_GROUND = (500, 400)
SANDBOX_LINK = (858, 23)
SANDBOX_SAVE = (1030, 23)

SCENARIO = "name = '<img src=x onerror=alert(1)>'\nbestiary = 'tables/monsters.csv'\narray = ['Slug']\n"
TABLE = "name,life,strength,charisma,weapon\nSlug,9000,1,1,1\n"


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


class PageTest(unittest.TestCase):
    def player(self, **options):
        player = Player.in_new_profile(**options)
        self.addCleanup(player.context.close)
        return player

    def assert_untroubled(self, player):
        self.assertEqual((player.errors, player.failure()), ([], None))

    def test_the_download_is_small(self):
        size = sum(file.stat().st_size for file in (WEB / "dist").iterdir())
        self.assertLessEqual(size, LARGEST_DOWNLOAD)

    def test_the_download_does_not_name_its_builders_folder(self):
        module = gzip.decompress((WEB / "dist/dwemthy.wasm.gzip").read_bytes())
        self.assertFalse(bytes(Path.home() / ".cargo") in module)

    def test_results_are_those_of_a_computer(self):
        player = self.player().open()
        for row in (WEB / "checksums.txt").read_text().splitlines():
            line, expected = row.split(": ")
            self.assertEqual(player.checksum_of(line), expected, line)
        self.assert_untroubled(player)

    def test_a_fight_by_clicks_goes_on_after_a_reload_and_a_second_tab_loses_nothing(self):
        player = self.player().open()
        for place in [EXPEDITION, SKIP_LESSONS, SET_OUT, FIRST_STOP, FIRST_MOVE]:
            player.click(*place)
        self.assertEqual(player.stored("expedition.json")["fight"], ["returner"])

        player.open()
        other = Player(player.context).open()
        for tab in [player, other]:
            tab.page.bring_to_front()
            for place in [EXPEDITION, LONE_CARD, FIRST_MOVE]:
                tab.click(*place)
        for name in ["expedition.json", "expedition.json.1.bak"]:
            self.assertEqual(player.stored(name)["fight"], ["returner:2"])
        self.assert_untroubled(player)

    def test_a_phone_plays_a_linked_expedition_by_touch(self):
        phone = {"viewport": {"width": 693, "height": 390}, "device_scale_factor": 2, "has_touch": True, "is_mobile": True}
        player = self.player(**phone).open("#code=7K2MQ9.2")
        for x, y in [SET_OUT, FIRST_STOP, FIRST_MOVE]:
            player.page.touchscreen.tap(x * 390 / 720, y * 390 / 720)
            player.think(1.5)
        run = player.stored("expedition.json")
        self.assertEqual((run["rank"], run["fight"]), (2, ["returner"]))
        self.assertEqual(player.page.evaluate("document.getElementById('game').height"), 780)
        self.assert_untroubled(player)

    def test_a_war_runs_and_is_downloaded(self):
        player = self.player().open()
        player.click(*WAR)
        saves = []
        for _ in range(2):
            player.click(*SAVE_WAR)
            saves.append(player.confirm_download())
            player.click(*START_WAR)
            player.think(3)
        self.assertNotEqual(*saves)
        self.assert_untroubled(player)

    def test_a_sandboxs_link_opens_the_same_war_elsewhere(self):
        player = self.player().open()
        player.click(*WAR)
        player.press("b")
        player.click(*SANDBOX_SAVE)
        unedited = player.confirm_download()
        for place in [WALL_TOOL, OPEN_GROUND, SANDBOX_LINK]:
            player.click(*place)
        link = player.page.evaluate("navigator.clipboard.readText()")
        player.click(*SANDBOX_SAVE)
        edited = player.confirm_download()
        self.assertNotEqual(edited, unedited)

        friend = self.player().open(link.removeprefix(address()))
        friend.press("b")
        friend.click(*SANDBOX_SAVE)
        self.assertEqual(friend.confirm_download(), edited)
        self.assert_untroubled(friend)

    def test_a_workbook_that_is_opened_becomes_a_scenario(self):
        player = self.player().open()
        with player.page.expect_file_chooser() as chooser:
            player.press("o")
        chooser.value.set_files(WEB.parent / "tests/data/tables/merged.xlsx")
        player.think(2)
        self.assertIn(b'"Goblin"', player.confirm_download())
        self.assert_untroubled(player)

    def test_the_console_outlives_scripts_that_would_fill_the_stack(self):
        player = self.player().open()
        player.click(*CLASSIC)
        player.press("c")
        for script in [
            "fn deeper(n) { deeper(n + 1) } deeper(0)",
            "let a = []; loop { a = [take(a)] }",
            "let a = #{}; loop { let b = #{}; b.x = a; a = b }",
            "let a = []; a.pad(9000, 0); a.reduce(|all| [all])",
            # On these dice the Rabbit lives, so there is a fight to keep.
            'restart("scuba", 1); rabbit % array',
        ]:
            player.paste(script)
            player.press("Enter")
            player.think(1)
            self.assert_untroubled(player)
        player.wait_until(lambda: player.stored("autosave.json"))
        self.assertEqual(player.stored("autosave.json")["commands"], ["%"])

    def test_a_scenario_asks_for_its_table_and_its_link_opens_elsewhere(self):
        player = self.player().open()
        with player.page.expect_file_chooser() as chooser:
            player.press("o")
        chooser.value.set_files(upload("slug.toml", SCENARIO))
        self.assertEqual(player.page.wait_for_selector("#asking[open] strong").inner_text(), "monsters.csv")
        with player.page.expect_file_chooser() as chooser:
            player.page.click("#asking button[value=choose]")
        chooser.value.set_files(upload("any name.csv", TABLE))
        player.think(2)
        player.click(*FIRST_MOVE)
        player.wait_until(lambda: player.stored("autosave.json"))

        player.click(*COPY_LINK)
        link = player.page.evaluate("navigator.clipboard.readText()")
        self.assertTrue(link.startswith(address() + "#save="), link)
        friend = self.player().open(link.removeprefix(address()))
        for either in [player, friend]:
            either.click(*FIRST_MOVE)
        friend.wait_until(lambda: friend.stored("autosave.json") == player.stored("autosave.json"))
        self.assert_untroubled(player)
        self.assert_untroubled(friend)

    def test_a_dropped_file_opens(self):
        player = self.player().open()
        player.page.evaluate("""(text) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "dropped.toml"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""", "name = 'Dropped'\narray = ['Slug']\ncreatures.Slug = { life = 9000, strength = 1, charisma = 1, weapon = 1 }")
        player.think(2)
        player.click(*FIRST_MOVE)
        player.wait_until(lambda: "Dropped" in json.dumps(player.stored("autosave.json")))
        self.assert_untroubled(player)

    def test_a_desktops_saves_are_imported_and_exported(self):
        run = (WEB.parent / "tests/data/format-1/run.json").read_text()
        player = self.player().open()
        player.click(*SAVES)
        with player.page.expect_file_chooser() as chooser:
            player.page.click("#import")
        chooser.value.set_files([upload("run (1).json", run), upload("notes.txt", "hello")])
        player.page.wait_for_selector("text=notes.txt wasn't imported")
        with player.page.expect_download() as download:
            player.page.click("text=Export expedition.json")
        self.assertEqual(Path(download.value.path()).read_text(), run)

        player.open()
        for place in [EXPEDITION, LONE_CARD, FIRST_MOVE]:
            player.click(*place)
        self.assertEqual(player.stored("expedition.json")["fight"], ["duck jab"])
        self.assert_untroubled(player)

    def test_what_is_lacking_or_lost_is_said(self):
        player = self.player()
        player.page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        self.assertIn("needs WebGL2", player.open().failure())

        player = self.player().open()
        player.page.evaluate("document.getElementById('game').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()")
        player.wait_until(player.failure)
        self.assertIn("has crashed", player.failure())
