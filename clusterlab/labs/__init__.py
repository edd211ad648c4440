"""Live labs for Jupyter. Each takes X and y, a data set or its name, or nothing at all."""

lazy from .chameleon_lab import chameleon as chameleon
lazy from .compare_lab import compare as compare
lazy from .constraints_lab import constraints as constraints
lazy from .cop_steps_lab import cop_steps as cop_steps
lazy from .dbscan_lab import dbscan as dbscan
lazy from .dbscan_steps_lab import dbscan_steps as dbscan_steps
lazy from .factorisation_lab import factorisation as factorisation
lazy from .feedback_lab import feedback as feedback
lazy from .flats_lab import flats as flats
lazy from .frame import Lab as Lab
lazy from .frame import StepsLab as StepsLab
lazy from .fuzzy_lab import fuzzy as fuzzy
lazy from .hac_lab import hac as hac
lazy from .kmeans_lab import kmeans as kmeans
lazy from .labnet_lab import labnet as labnet
lazy from .mixture_lab import mixture as mixture
lazy from .mlp_lab import mlp as mlp
lazy from .parts_lab import parts as parts
lazy from .perceptron_lab import perceptron as perceptron
lazy from .s3c2_lab import s3c2 as s3c2
lazy from .scores_lab import scores as scores
lazy from .seed_steps_lab import seed_steps as seed_steps
lazy from .seeds_lab import seeds as seeds
lazy from .spectral_lab import spectral as spectral
lazy from .sting_lab import sting as sting
lazy from .subtractive_lab import subtractive as subtractive
lazy from .unit_ball_lab import unit_ball as unit_ball
lazy from .workbench_lab.lab import workbench as workbench

__all__ = [name for name in dir() if not name.startswith("_")]
