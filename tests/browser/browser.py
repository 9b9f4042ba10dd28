"""Starts a headless Chromium, and uses a report in it as a reader would."""
import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"]
PATIENCE_S = 120
# Comes back after the page has handled the events that wait, such as a change of the URL's fragment.
SETTLE = "requestAnimationFrame(() => setTimeout(arguments[0]))"


def find_program(name):
    path = shutil.which(name)
    if not path:
        raise FileNotFoundError(f"{name} is not on PATH; ./dev test-browser installs it")
    return path


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)
        self.driver.set_script_timeout(PATIENCE_S)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def open(self, path, fragment="", width=1280, height=900, scheme="light", scripts=True):
        self.driver.get("about:blank")
        self.command("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.command("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.resize(width, height)
        self.driver.get(path.as_uri() + fragment)
        return self

    def resize(self, width, height):
        self.command("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                     mobile=False)

    def command(self, name, **parameters):
        return self.driver.execute_cdp_cmd(name, parameters)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def settle(self):
        self.driver.execute_async_script(SETTLE)

    def wait_for(self, condition):
        WebDriverWait(self.driver, PATIENCE_S, poll_frequency=0.05).until(lambda _: condition())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(one => one.innerText)", selector)

    def labels(self, selector):
        """What a screen reader calls these elements."""
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(one => one.ariaLabel)", selector)

    def rows(self, name):
        """The table of this name, as a dictionary for each row."""
        heads, *rows = self.evaluate(
            "[...document.querySelector(arguments[0]).rows].map(row => [...row.cells].map(cell => cell.innerText))",
            f"main table[aria-label='{name}']")
        return [dict(zip(heads, row)) for row in rows]

    def click(self, element):
        self.evaluate("arguments[0].scrollIntoView({ block: 'center' })", element)
        element.click()
        self.settle()

    def follow(self, text):
        self.click(self.driver.find_element(By.PARTIAL_LINK_TEXT, text))

    def press(self, *keys, holding=None):
        actions = ActionChains(self.driver)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding)
        else:
            actions.send_keys(*keys)
        actions.perform()
        self.settle()

    def search(self, text):
        self.press("/", text, Keys.ENTER)

    def back(self):
        self.driver.back()
        self.settle()

    @property
    def heading(self):
        return self.texts("main h1")[0]

    @property
    def text(self):
        return self.texts("main")[0]

    @property
    def fragment(self):
        return self.evaluate("location.hash")

    @property
    def focused(self):
        return self.driver.switch_to.active_element

    def take_complaints(self):
        """What the console has shown since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def take_requests(self):
        """The addresses that were requested since the last call."""
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        return [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
