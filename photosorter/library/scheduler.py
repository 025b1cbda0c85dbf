"""What runs next. A command does the jobs one after another, and the window on its threads."""

from collections.abc import Callable
from enum import Enum, auto

from photosorter.library.analysis.learning import Learner
from photosorter.library.runtime.progress import Progress
from photosorter.library.search import model
from photosorter.library.search.finder import Finder
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue

# A new description goes before closer looks, until this many rounds of the index in a row have
# found nothing for it. The first may be spent on the sample.
CHANCES = 2
# Learning follows each round of closer looks. With at least one look in a round for this many
# photos times albums, it takes under a tenth of the time.
SCORES_A_LOOK = 2000


class Job(Enum):
    """The most urgent come first."""

    SCAN = auto()
    LEARN = auto()
    LOOK_CLOSER = auto()
    INDEX = auto()
    """For search. It runs only while nothing else does."""


class Scheduler:
    """`work` may run on any thread, and different jobs at once. The rest belongs to one thread.

    A driver calls `start` until it gives nothing, does each job's `work`, and then says `finish`
    or `abandon`. Work whose job has left `running` is no longer needed.
    """

    def __init__(
        self,
        scan: Callable[[Progress], object],
        learner: Learner,
        finder: Finder,
        catalogue: Catalogue,
        cache: Cache,
        looks_a_round: int | None = None,
    ) -> None:
        """With `looks_a_round`, guesses improve as closer looks come in, not only at the end."""
        self._scan, self._learner, self._catalogue, self._cache = scan, learner, catalogue, cache
        self._finder, self._looks_a_round = finder, looks_a_round
        self.wanted: set[Job] = set()
        self.running: set[Job] = set()
        self.analysing = False
        """A scan is keeping the workers busy: learning hurries, and closer looks wait."""
        self.scans_stopped = False
        """The owner stopped the scan, so none starts until they say."""
        self.keeps_index = False
        """Photos are indexed for search, even though no album needs that."""
        self.index_paused = False
        self.searching = False
        """A search is having its likeliest photos looked at: closer looks and the index wait."""
        self.indexed = False
        """The last round of the index took in some photos."""
        self._descriptions: list[str] = []
        self._learned_from = self._chances = 0
        self._generation = cache.generation
        self._refilling = False

    @property
    def cache_lost(self) -> bool:
        """Whether the cache was emptied after the last scan."""
        return self._cache.generation != self._generation

    def want(self, job: Job) -> None:
        """What the job works from has changed. If it is running, it will run once more."""
        if not (job is Job.SCAN and self.scans_stopped):
            self.wanted.add(job)

    def start(self) -> Job | None:
        """The most urgent job that can begin now, which counts as running from here on."""
        job = next((each for each in Job if self._due(each)), None)
        if job is Job.LEARN:  # it may ask for other looks
            self.abandon(Job.LOOK_CLOSER)
        if job not in (None, Job.INDEX):  # it is wanted again after learning
            self.abandon(Job.INDEX)
        if job:
            self.wanted.remove(job)
            self.running.add(job)
        return job

    def work(self, job: Job, progress: Progress) -> None:
        match job:
            case Job.SCAN:
                self._scan(progress)
            case Job.LEARN:
                albums, self._learned_from = self._catalogue.albums(), self._revision
                descriptions = [album.description for album in albums if album.description]
                if set(descriptions) - set(self._descriptions):
                    self._chances = CHANCES
                self._descriptions = descriptions
                self._learner.learn(albums, hurry=self.analysing)
            case Job.LOOK_CLOSER:
                self._learner.looks.take(self._learner.wanted[: self._round()], progress)
            case Job.INDEX:
                self._index(progress)

    def finish(self, job: Job) -> None:
        """Its work is done, so want what follows from it."""
        self.running.discard(job)
        if job is Job.SCAN:
            self._generation = self._cache.generation
        if job is Job.INDEX:
            if self._descriptions and self._learned_from != self._revision:
                self.want(Job.LEARN)
            elif self.indexed:
                self.want(Job.INDEX)
            return
        if job is not Job.LEARN:
            self.want(Job.LEARN)
            return
        # Damage may show only when the vectors are read. One scan is all that could mend it.
        lost = self.cache_lost and Job.SCAN not in self.running
        if lost and not self._refilling:
            self.want(Job.SCAN)
        self._refilling = lost
        if self._learner.wanted:
            self.want(Job.LOOK_CLOSER)
        if self.keeps_index or self._descriptions:
            self.want(Job.INDEX)

    def abandon(self, job: Job) -> None:
        """It failed, or is no longer needed. Nothing follows from it."""
        self.running.discard(job)
        self.wanted.discard(job)

    def run_to_the_end(self, first: Job, progress: Progress) -> None:
        """Do a job, and all that follows from it, on this thread."""
        self.want(first)
        while job := self.start():
            self.work(job, progress)
            self.finish(job)

    @property
    def _revision(self) -> int:
        return self._finder.words.index.revision

    def _round(self) -> int | None:
        learned = self._learner.learned
        scores = learned.guesses.scores.size if learned else 0
        return self._looks_a_round and max(self._looks_a_round, scores // SCORES_A_LOOK)

    def _index(self, progress: Progress) -> None:
        """In rounds, the photos that described albums are likeliest to hold come first."""
        finder, most, before = self._finder, self._looks_a_round, self._revision
        needed = (self.keeps_index or self._descriptions) and model.at_hand()
        fruitful = needed and most and finder.index_likeliest(self._descriptions, progress)
        if needed and not fruitful:
            finder.index(progress, most)
        self._chances = CHANCES if fruitful else self._chances - 1
        self.indexed = self._revision != before

    def _due(self, job: Job) -> bool:
        if job not in self.wanted or job in self.running:
            return False
        if job is Job.LOOK_CLOSER:
            describing = self._chances > 0 and (Job.INDEX in self.running or self._due(Job.INDEX))
            return not (self.analysing or self.searching or describing or Job.LEARN in self.running)
        if job is Job.INDEX:
            return not (self.running or self.searching or self.index_paused or self.scans_stopped)
        return True
