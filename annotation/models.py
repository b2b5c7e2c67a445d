import uuid
from datetime import timedelta
from typing import Self, TypeVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from annotation.roles import CURATE, LABEL
from footage.models import Camera, Named, Recording
from vision.errors import BadInput
from vision.labels import MIN_BOX_PX

Row = TypeVar("Row", bound=models.Model)
CLAIM_LASTS = timedelta(minutes=15)
SECOND_THOUGHTS = timedelta(hours=1)  # How long an annotator can go back to a frame after submitting it.
LATE_WORK = timedelta(days=7)  # How long work done offline is taken in, after its frame went to someone else.


class CuratedQuerySet(models.QuerySet[Row]):
    def visible_to(self, user: User) -> Self:
        return self.all() if user.has_role(*CURATE) else self.none()


class ShownManager(models.Manager["Dataset"]):
    def get_queryset(self) -> CuratedQuerySet["Dataset"]:
        return CuratedQuerySet(self.model, using=self._db).filter(hidden=False)

    def visible_to(self, user: User) -> CuratedQuerySet["Dataset"]:
        return self.get_queryset().visible_to(user)


class OfFramesManager(ShownManager):
    def get_queryset(self) -> CuratedQuerySet["Dataset"]:
        return super().get_queryset().filter(holds=Dataset.Holds.FRAMES)


class Dataset(Named):
    class Holds(models.TextChoices):
        """Each is also the name of the dataset's relation to its rows."""

        FRAMES = "frames", "Frames"
        CLIPS = "clips", "Clips"
        TRAJECTORIES = "trajectories", "Trajectories"

    holds = models.CharField(
        max_length=12, choices=Holds, default=Holds.FRAMES, help_text="It cannot be changed later."
    )
    description = models.TextField(blank=True, max_length=2000)
    min_box_px = models.PositiveSmallIntegerField(
        "smallest box, in pixels",
        default=MIN_BOX_PX,
        validators=[MinValueValidator(1), MaxValueValidator(500)],
        help_text="On its longer side. Someone too small to box gets a head point.",
    )
    keep_size = models.BooleanField(
        "keep frames at their own size", default=False, help_text="Otherwise they are fitted inside 704x576."
    )
    paused = models.BooleanField(default=False, help_text="Its frames are not given to annotators.")
    gold_percent = models.PositiveSmallIntegerField(
        "gold frames, in percent",
        default=5,
        validators=[MaxValueValidator(50)],
        help_text="How much of an annotator's work is hidden gold frames, while there are any new to them.",
    )
    double_percent = models.PositiveSmallIntegerField(
        "labelled twice, in percent",
        default=5,
        validators=[MaxValueValidator(100)],
        help_text="How many submitted frames a second annotator labels, without seeing the first's work.",
    )
    held_out = models.BooleanField(
        default=False,
        editable=False,
        help_text="Its frames only test models. They are labelled without proposals.",
    )
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    hidden = models.BooleanField(default=False, editable=False, help_text="It holds an unfinished import.")

    objects = ShownManager()
    of_frames = OfFramesManager()
    with_hidden = models.Manager["Dataset"]()

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["key"], name="one_dataset_a_name")]

    def get_absolute_url(self) -> str:
        app = "annotation" if self.holds == Dataset.Holds.FRAMES else self.holds
        return reverse(f"{app}:dataset", args=[self.pk])

    def check_holds(self, wanted: str) -> None:
        if self.holds != wanted:
            raise BadInput(f"The dataset “{self}” holds {self.holds}, not {wanted}.")


class FrameQuerySet(CuratedQuerySet["Frame"]):
    def visible_to(self, user: User) -> Self:
        return super().visible_to(user).filter(dataset__hidden=False)

    def labelled(self, with_model: bool = False) -> Self:
        """Frames whose labels are finished: people, or a confirmed “nobody here”."""
        finished = Q(state__in=Frame.FINISHED) & (Q(people_count__gt=0) | Q(nobody=True))
        if with_model:
            proposed = Q(proposed_count__gt=0) | Q(revision=0, proposal__isnull=False)
            finished |= Q(state=Frame.State.WAITING) & proposed
        return self.filter(finished)

    def wanting_proposals(self) -> Self:
        """Frames that someone may yet start from nothing. Gold ones would stand out if they had none."""
        untouched = Q(state=Frame.State.WAITING, revision=0) | Q(gold=True) | Q(wants_second=True)
        return self.filter(untouched).exclude(dataset__held_out=True)


class Frame(models.Model):
    """Make these with `annotation.creating.create_frames`. Only `annotation.history` changes their labels."""

    class State(models.TextChoices):
        WAITING = "waiting", "To label"
        SUBMITTED = "submitted", "To review"
        RETURNED = "returned", "Returned"
        ACCEPTED = "accepted", "Accepted"

    class Split(models.TextChoices):
        TRAIN = "train", "Training"
        VALIDATION = "val", "Validation"
        TEST = "test", "Test"

    FINISHED = (State.SUBMITTED, State.ACCEPTED)

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="frames", db_index=False)
    name = models.CharField(max_length=255, help_text="Unique in the dataset. It may hold folders.")
    key = models.CharField(max_length=800, editable=False, help_text="The name, without letter case.")
    image = models.FileField(max_length=200)
    width = models.PositiveIntegerField(help_text="Of the upright stored image.")
    height = models.PositiveIntegerField()
    source_width = models.PositiveIntegerField(null=True, help_text="Of the upright source, before fitting.")
    source_height = models.PositiveIntegerField(null=True)
    added_at = models.DateTimeField(default=timezone.now)

    camera = models.ForeignKey(Camera, models.SET_NULL, null=True, related_name="frames")
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="frames")
    recording_name = models.CharField(max_length=255, blank=True, help_text="It outlasts the recording.")
    source_frame = models.PositiveIntegerField(null=True, help_text="Its number in the source video, from 0.")
    source_s = models.FloatField(null=True, help_text="Seconds from the source video's start.")
    taken_at = models.DateTimeField(null=True)
    split = models.CharField(max_length=5, choices=Split, blank=True)
    group = models.CharField(max_length=255, blank=True, help_text="Frames of one source share a split.")
    place = models.CharField(max_length=800, editable=False, help_text="Sorts each source's frames by time.")
    checksum = models.CharField(max_length=64, blank=True, help_text="SHA-256 of the source still.")
    compared = models.BooleanField(default=False, help_text="Whether near-duplicates were looked for.")
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    assigned_to = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    claimed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    claimed_until = models.DateTimeField(null=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    submitted_at = models.DateTimeField(null=True)
    gold = models.BooleanField(default=False, help_text="Its labels are the answer in a hidden test.")
    wants_second = models.BooleanField(default=False, help_text="It waits for a second annotator.")

    revision = models.PositiveIntegerField(default=0, help_text="The number of the current one; 0 if none.")
    people_count = models.PositiveIntegerField(default=0)
    box_count = models.PositiveIntegerField(default=0)
    small_count = models.PositiveIntegerField(default=0, help_text="Boxes under the dataset's limit.")
    proposed_count = models.PositiveIntegerField(default=0, help_text="Proposals that nobody has judged.")
    nobody = models.BooleanField(default=False)
    signature = models.BinaryField(default=b"", help_text="A tiny picture, for finding near-duplicates.")

    objects = FrameQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "key"], name="one_frame_a_name"),
            models.UniqueConstraint(
                fields=["dataset", "recording", "source_frame"], name="one_frame_a_moment"
            ),
        ]
        indexes = [
            models.Index(fields=["dataset", "checksum"], name="frames_by_checksum"),
            models.Index(fields=["dataset", "camera"], name="frames_by_camera"),
            models.Index(fields=["dataset", "split"], name="frames_by_split"),
            models.Index(fields=["dataset", "assigned_to"], name="frames_by_assignee"),
            # With what lists filter by, so that a late page is found without reading the rows before it.
            models.Index(
                fields=[
                    *("dataset", "place", "id", "state", "camera", "recording", "split", "assigned_to"),
                    *("duplicate_of", "gold", "nobody", "small_count", "proposed_count"),
                ],
                name="frames_in_order",
            ),
            models.Index(fields=["dataset", "state", "assigned_to", "place"], name="frames_to_give"),
            models.Index(
                fields=["dataset", "state", "people_count", "box_count", "small_count"], name="frame_totals"
            ),
            models.Index(fields=["state", "submitted_at"], name="frames_to_review"),
            models.Index(
                fields=["claimed_until"], name="claimed_frames", condition=Q(claimed_until__isnull=False)
            ),
            models.Index(fields=["dataset", "place"], name="gold_frames", condition=Q(gold=True)),
            models.Index(fields=["dataset", "place"], name="second_frames", condition=Q(wants_second=True)),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        """Opens it in the editor, for leads and ML staff."""
        return reverse("annotation:frame", args=[self.pk])

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def is_complete(self) -> bool:
        return bool(self.people_count or self.nobody) and not self.proposed_count

    @property
    def holder_id(self) -> int | None:
        """Who has a claim that has not expired."""
        return self.claimed_by_id if self.claimed_until and self.claimed_until > timezone.now() else None


class Proposal(models.Model):
    """What a model alone made of a frame. It is kept apart from revisions, so it displaces none."""

    frame = models.OneToOneField(Frame, models.CASCADE, primary_key=True, related_name="proposal")
    source = models.CharField(max_length=200, help_text="The model, or the import, that it came from.")
    data = models.BinaryField()
    made_at = models.DateTimeField(default=timezone.now)


class TaskQuerySet(models.QuerySet["Task"]):
    def visible_to(self, user: User) -> Self:
        own = self.filter(user=user)
        if user.has_role(*CURATE):
            return own
        own = own.exclude(kind=Task.Kind.VISIT)  # left from a role that they no longer hold
        if not user.has_role(*LABEL):
            return self.none()
        now = timezone.now()
        return own.filter(
            Q(state__in=Task.UNFINISHED)
            | Q(state=Task.State.SUBMITTED, submitted_at__gt=now - SECOND_THOUGHTS)
            | Q(state=Task.State.LAPSED, given_at__gt=now - LATE_WORK)
        )

    def lapse(self) -> None:
        """Takes these tasks' frames away from whoever was labelling them."""
        self.filter(kind=Task.Kind.LABEL, state__in=Task.UNFINISHED).update(state=Task.State.LAPSED)

    def close(self) -> None:
        """Ends the time in which the authors of these tasks can go back to them."""
        self.filter(kind=Task.Kind.LABEL, state=Task.State.SUBMITTED).update(state=Task.State.CLOSED)


class Task(models.Model):
    """One person's work on one frame. Annotators know a frame only by this random id, which tells nothing."""

    class Kind(models.TextChoices):
        LABEL = "label", "Labelling"
        VISIT = "visit", "Opened by a lead or by ML staff"
        GOLD = "gold", "A hidden test"
        SECOND = "second", "A second labelling"

    class State(models.TextChoices):
        OPEN = "open"
        RETURNED = "returned"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        LAPSED = "lapsed", "Passed to someone else"
        CLOSED = "closed", "Not its user's to work on"

    UNFINISHED = (State.OPEN, State.RETURNED)
    BLIND = (Kind.GOLD, Kind.SECOND)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    frame = models.ForeignKey(Frame, models.CASCADE, related_name="tasks", db_index=False)
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="tasks", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    given_at = models.DateTimeField(default=timezone.now)
    submitted_at = models.DateTimeField(null=True)
    revision = models.PositiveIntegerField(default=0, help_text="Blind: its current one. Else: as submitted.")
    unaided = models.BooleanField(default=False, help_text="Proposals made before it was given are hidden.")
    seconds = models.FloatField(default=0, help_text="Time spent at work on it.")
    people_count = models.PositiveIntegerField(default=0, help_text="As submitted.")
    returns = models.PositiveSmallIntegerField(default=0)
    agreement = models.FloatField(null=True, help_text="With the gold answer or the other annotator, 0 to 1.")

    objects = TaskQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["frame", "user", "kind"], name="one_task_a_kind")]
        indexes = [
            models.Index(fields=["user", "given_at"], name="tasks_in_order"),
            models.Index(fields=["user", "state", "submitted_at"], name="tasks_by_state"),
            models.Index(fields=["dataset", "frame"], name="skipped_tasks", condition=Q(state="skipped")),
            models.Index(
                fields=[
                    "dataset",
                    "user",
                    "kind",
                    "submitted_at",
                    "seconds",
                    "people_count",
                    "returns",
                    "agreement",
                ],
                name="task_totals",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("annotation:editor", args=[self.pk])

    @property
    def is_blind(self) -> bool:
        """Whether it has labels of its own, apart from the frame's."""
        return self.kind in Task.BLIND

    @property
    def if_blind(self) -> "Task | None":
        """The `blind_task` of its revisions and comments."""
        return self if self.is_blind else None

    @property
    def current_revision(self) -> int:
        return self.revision if self.is_blind else self.frame.revision


class Revision(models.Model):
    """One save. `annotation.history` reads and writes these."""

    class Kind(models.TextChoices):
        SAVED = "saved", "Saved"
        IMPORTED = "imported", "Imported"
        RESTORED = "restored", "Restored"
        CONFLICT = "conflict", "Set aside in a conflict"

    frame = models.ForeignKey(Frame, models.CASCADE, related_name="revisions", db_index=False)
    blind_task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="revisions")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    saved_at = models.DateTimeField(default=timezone.now)
    save_id = models.CharField(max_length=64, blank=True, help_text="Tells a retry from a new save.")
    people_count = models.PositiveIntegerField()
    against = models.PositiveIntegerField(null=True, help_text="The later revision that `data` refers to.")
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["frame", "blind_task", "number"], name="revisions_in_order")]
        constraints = [
            models.UniqueConstraint(
                fields=["frame", "number"], condition=Q(blind_task=None), name="one_revision_a_number"
            )
        ]


class Comment(models.Model):
    frame = models.ForeignKey(Frame, models.CASCADE, related_name="comments")
    blind_task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField(max_length=2000)
    x = models.FloatField(null=True, help_text="Where it is pinned, in frame pixels.")
    y = models.FloatField(null=True)
    resolved = models.BooleanField(default=False)
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]


class Detections(models.Model):
    """All that a model saw in a frame, from which the editor completes a person."""

    frame = models.OneToOneField(Frame, models.CASCADE, primary_key=True, related_name="detections")
    model = models.CharField(max_length=100)
    version = models.CharField(max_length=40)
    people = models.JSONField()
    boxes = models.JSONField()


class GuideSection(models.Model):
    """A section of the labelling guide, as a lead has rewritten it."""

    key = models.SlugField(unique=True)
    text = models.TextField()
    edited_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    edited_at = models.DateTimeField(auto_now=True)
